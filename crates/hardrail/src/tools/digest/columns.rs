//! Finds columns by name, and tells from a name whether a column identifies a person.

use crate::text::{Map, among, fold, identifier_words};
use crate::{Error, Result};

const NAMES: &str = "name names fname lname firstname lastname fullname surname forename nickname first last given family middle username user \
    login handle contact customer client person patient employee owner author sender recipient lead agent rep assignee nom prenom \
    vorname nachname kunde ansprechpartner nombre apellido apellidos cliente";
/// With one of these, a column that mentions a person holds something other than their name.
const NOT_NAMES: &str = "product file plan campaign item country city company organization organisation account project event stage \
    status type source score count date time at since seen value rating segment tier group role notes note comment feedback \
    satisfaction purchase order activity size id number";
const IDENTIFIERS: [(&str, &str); 4] = [
    ("email", "email mail courriel correo"),
    ("phone", "phone telephone tel mobile cell fax telefon telefono handy portable movil whatsapp"),
    ("address", "address addr street adresse rue strasse anschrift direccion calle"),
    (
        "id",
        "ssn iban card passport licence license dob birth birthdate birthday naissance geburtsdatum nacimiento nino dni nif ip id",
    ),
];

/// The placeholder for this column's values, if they identify a person.
pub(super) fn identity(column: &str) -> Option<&'static str> {
    let words: Vec<String> =
        identifier_words(column).iter().map(|word| fold::skeleton(word)).chain([column_key(column)]).collect();
    let has = |known| words.iter().any(|word| among(word, known));
    IDENTIFIERS
        .iter()
        .find(|identifier| has(identifier.1))
        .map(|identifier| identifier.0)
        .or((has(NAMES) && !has(NOT_NAMES)).then_some("name"))
}

pub(super) fn holds_notes(column: &str) -> bool {
    identifier_words(column)
        .iter()
        .any(|word| among(word.trim_end_matches('s'), "note comment remark description message"))
}

/// A column's name without its letter case, accents, spacing and underscores.
pub fn column_key(name: &str) -> String {
    fold::skeleton(name).replace([' ', '_', '-', '\n'], "")
}

/// The columns of an export, by name.
pub(super) struct Header<'a> {
    names: &'a [String],
    indexes: Map<String, Vec<usize>>,
}

impl<'a> Header<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let mut indexes: Map<String, Vec<usize>> = Map::default();
        names.iter().enumerate().for_each(|(index, name)| indexes.entry(column_key(name)).or_default().push(index));
        Self { names, indexes }
    }

    /// `shown` are the columns as an error may list them.
    pub fn find(&self, name: &str, shown: &dyn Fn() -> String) -> Result<usize> {
        let matches = self.indexes.get(&column_key(name)).map_or(&[][..], Vec::as_slice);
        let exact: Vec<usize> =
            matches.iter().copied().filter(|&index| self.names[index].trim() == name.trim()).collect();
        match (matches, &exact[..]) {
            ([index], _) | (_, [index]) => Ok(*index),
            ([], _) => Err(Error::input(format!("there is no column `{name}`")).with_help(shown())),
            _ => Err(Error::input(format!("more than one column is called `{name}`")).with_help("rename one of them")),
        }
    }
}
