"""How the local judge's adapters are made and measured. Not part of the wheel."""
