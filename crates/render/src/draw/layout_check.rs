//! Checking that a struct of a shader has the layout of its twin in Rust.

use ejecta_shaders::{Stage, Switches};

/// The name and offset of each member of a struct of a stage, and its size.
pub(super) fn layout_in(stage: Stage, name: &str) -> (Vec<(String, usize)>, usize) {
    let module = naga::front::wgsl::parse_str(&stage.source(Switches::default())).unwrap();
    let (_, found) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
    (
        members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(),
        *span as usize,
    )
}

macro_rules! assert_layout {
    ($stage:expr, $name:literal, $Twin:ty { $($field:ident),* }) => {
        let fields = vec![$((stringify!($field).to_owned(), std::mem::offset_of!($Twin, $field))),*];
        assert_eq!(crate::draw::layout_check::layout_in($stage, $name), (fields, size_of::<$Twin>()));
    };
}

pub(super) use assert_layout;
