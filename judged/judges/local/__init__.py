"""The judge that runs on this machine: small real models, no key, no network."""
