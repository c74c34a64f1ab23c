//! From pointers into resources and handles that flow freely, to DXIL operations on bound handles.

pub(crate) mod access;
mod binding;
pub(crate) mod bindings;
pub(crate) mod cbuffer_access;
pub(crate) mod forward_handles;
pub(crate) mod handles;
mod layouts;
