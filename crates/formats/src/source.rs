//! Why a colour has its material.

/// What in a file, or beside it, gave a colour its material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaterialSource {
    /// One of the user's rules.
    Rule,
    /// The label of its row in a `.vox` file's palette.
    Label,
    /// Its render material in a `.vox` file.
    RenderMaterial,
    /// A word in the name of a mesh's material.
    Name,
    /// That material can be seen through.
    Transparency,
    /// That material is metallic.
    Metalness,
    /// The table of Minecraft's blocks.
    Block,
    /// Nothing, so it is brick.
    Default,
}

impl MaterialSource {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::Rule,
        Self::Label,
        Self::RenderMaterial,
        Self::Name,
        Self::Transparency,
        Self::Metalness,
        Self::Block,
        Self::Default,
    ];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["rule", "label", "render material", "name", "transparency", "metalness", "block", "default"]
            [self as usize]
    }
}
