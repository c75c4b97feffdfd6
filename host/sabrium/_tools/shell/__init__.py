"""What every command of the project shares: its options, its files and the terminal."""
