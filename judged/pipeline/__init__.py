"""The stages that call targets and judges and write the run folder."""
