//! DXIL containers.
