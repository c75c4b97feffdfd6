"""The OpenSSL provider, and the commands that install it, demonstrate it and soak it."""
