"""Building the OpenSSL provider, and writing its configuration."""
