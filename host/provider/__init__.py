"""The OpenSSL provider's C, and the commands that install, demonstrate and soak it from a checkout."""
