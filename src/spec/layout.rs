//! How the records of a log are to be read.

/// One place of records. What is `None` is left to the reader to find out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// Where in a document the records are, as `games.*.missions.*`.
    pub at: Option<String>,
    pub time: Option<String>,
    pub type_field: Option<String>,
    pub split: Option<String>,
    pub each_record: bool,
}

impl Layout {
    /// The fields that are needed whether or not a property names them.
    pub fn fields_with_roles(&self) -> impl Iterator<Item = &String> {
        [&self.time, &self.type_field, &self.split].into_iter().flatten()
    }
}
