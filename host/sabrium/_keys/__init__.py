"""Key objects, with the names, argument orders and exceptions of pyca/cryptography."""
