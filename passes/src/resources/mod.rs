//! From pointers into resources and handles that flow freely, to DXIL operations on bound handles.

pub(crate) mod access;
pub(crate) mod bindings;
pub(crate) mod cbuffer_access;
pub(crate) mod cbuffer_matrices;
pub(crate) mod forward_handles;
mod handle_calls;
pub(crate) mod handles;
mod layouts;
