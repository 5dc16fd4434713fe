//! The tools against plain sampling.
