"""The evidence dossiers, shipped as data."""
