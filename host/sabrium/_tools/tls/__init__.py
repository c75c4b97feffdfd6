"""A TLS-style handshake over TCP, for any KEM and signature scheme. It is a demonstration, and not TLS."""
