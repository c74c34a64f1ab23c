//! A DirectX shader compiler back end.
