"""Personal data and keys in a reply: how each kind is known, and the guard `no_pii`."""
