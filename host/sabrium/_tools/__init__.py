"""What is built on the schemes: the profiler, lockstep, waveforms, ACVP, TLS and the provider's build."""
