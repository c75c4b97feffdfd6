"""Makes every build of builds.toml from the one source (`make rtl`)."""
