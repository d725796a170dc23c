"""How anything is drawn and encoded: geometry, colours, letters and sprites."""
