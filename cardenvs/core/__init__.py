"""What every game shares. Provisional: these modules may change between releases."""
