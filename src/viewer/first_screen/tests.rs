//! The first screen, over a host that keeps runs in memory.
