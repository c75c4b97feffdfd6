"""What is built on the schemes: the profiler, lockstep, waveforms, ACVP, the TLS-style demonstration."""
