//! Shows pictures and plays music exactly as a PC of 1984-1991 would.
