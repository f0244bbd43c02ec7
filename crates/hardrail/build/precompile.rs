//! Compiles the built-in packs ahead of time.

use sha2::{Digest, Sha256};

use crate::check::compile::packs::{CompiledPack, Library, in_pack, written};
use crate::check::compile::rules::{Builder, Exports};
use crate::check::language::grammar::ROLES;
use crate::check::language::spec::Pack;
use crate::check::language::vocabulary::Vocabulary;
use crate::text::Window;
use crate::text::reader::{Kind, Reader, Sink, Token};
use crate::{Error, Result};

pub(crate) fn compile() -> Result<Vec<u8>> {
    let mut library = Library::default();
    teach(&mut library.tables.vocabulary);
    for (name, pack) in written()? {
        let compiled = compile_pack(name, pack, &mut library).map_err(in_pack(name))?;
        library.packs.push(compiled);
    }
    postcard::to_allocvec(&library).map_err(|error| Error::policy(error.to_string()))
}

fn compile_pack(name: &str, mut pack: Pack, library: &mut Library) -> Result<CompiledPack> {
    pack.rules.iter_mut().for_each(|rule| rule.examples = Default::default());
    if let Some(regex) = pack.rules.iter().find_map(|rule| rule.regex.first()) {
        return Err(regex.error("a pack may hold no regex, which would make every check read every word"));
    }
    let uses: Vec<String> =
        library.packs.iter().take(1).map(|common| common.name.clone()).chain(pack.uses.clone()).collect();
    let inherited = library.exports(|name| uses.contains(name));
    let mut builder = Builder::new(&mut library.tables, inherited, &pack.words, &pack.topics)?;
    let mut exports = Exports::default();
    for name in pack.words.keys() {
        exports.lists.0.push((name.value.clone(), builder.compiler.list(name)?));
    }
    for name in pack.topics.keys() {
        exports.topics.0.push((name.value.clone(), builder.topic(name)?));
    }
    let rules = pack.rules.iter().map(|rule| builder.rule(rule)).collect::<Result<_>>()?;
    let digest = crate::text::hex(&Sha256::digest(crate::text::json(&pack)?)[..16]);
    Ok(CompiledPack { name: name.to_owned(), digest, uses, exports, rules })
}

/// Gives the words of the grammar their roles.
fn teach(vocabulary: &mut Vocabulary) {
    struct Teacher<'a>(&'a mut Vocabulary, u16);

    impl Sink for Teacher<'_> {
        fn token(&mut self, token: Token, exact: &str, _: &str) {
            if token.kind == Kind::Word {
                let word = self.0.add(token.kind, exact) as usize;
                self.0.roles.resize(self.0.len(), 0);
                self.0.roles[word] |= self.1;
            }
        }
    }
    for (role, words) in ROLES {
        Reader::default().read(Window::whole(words), &mut Teacher(vocabulary, role));
    }
}
