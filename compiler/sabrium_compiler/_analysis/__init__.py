"""What holds along the paths through a flat program: its flow, its mistakes and its secrets."""
