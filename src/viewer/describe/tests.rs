//! Cards, read as the player would.
