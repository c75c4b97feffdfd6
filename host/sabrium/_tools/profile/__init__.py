"""Where a run's cycles go, as a read-only probe into the Verilator simulator sees it."""
