//! Compiles the built-in packs ahead of time, with their word lists and the grammar of each language.

use std::collections::BTreeMap;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::check::compile::packs::{CompiledPack, Library, in_pack, written};
use crate::check::compile::rules::{Builder, Exports};
use crate::check::language::grammar::{LANGUAGES, ROLES, TWIN};
use crate::check::language::spec::Pack;
use crate::check::language::tongues::Language;
use crate::check::language::vocabulary::{FIRST_WORD, Vocabulary};
use crate::config::{self, Table, Text};
use crate::text::Window;
use crate::text::reader::{Kind, Reader, Sink, Token};
use crate::{Error, Result};

/// A file's name without its ending, and its lists.
type Lists<T> = (String, Table<T>);

pub(crate) fn compile() -> Result<Vec<u8>> {
    let (mut library, grammar) = (Library::default(), read::<Text>("packs/languages")?);
    for (code, roles) in &grammar {
        for (name, words) in roles {
            let role = ROLES.iter().find(|role| role.0 == name.as_str());
            let role = role.ok_or_else(|| in_pack(code)(name.error("there is no such role")))?;
            teach(&mut library.tables.vocabulary, words, role.1 | language_bit(code), true);
        }
    }
    let lists = read::<Vec<Text>>("packs/words")?;
    for (name, mut pack) in written()? {
        let own = || lists.iter().filter(|(file, _)| file.split('.').next() == Some(name));
        let mut words: BTreeMap<Text, Vec<Text>> = BTreeMap::new();
        for (list, phrases) in own().flat_map(|file| &file.1).chain(&pack.words) {
            words.entry(list.clone()).or_default().extend(phrases.iter().cloned());
        }
        pack.words = words.into_iter().collect();
        let compiled = compile_pack(name, pack, &grammar, &mut library).map_err(in_pack(name))?;
        library.packs.push(compiled);
        for (file, lists) in own() {
            let code = file.rsplit('.').next().filter(|code| Language::ALL.iter().any(|known| known.code() == *code));
            for (phrase, code) in
                lists.values().flatten().filter(|phrase| !phrase.contains('<')).zip(code.iter().cycle())
            {
                teach(&mut library.tables.vocabulary, phrase, language_bit(code), false);
            }
        }
    }
    let vocabulary = &mut library.tables.vocabulary;
    vocabulary.roles.resize(vocabulary.len(), 0);
    for (plain, accented) in vocabulary.twins.clone() {
        vocabulary.roles[plain as usize] |= TWIN | vocabulary.roles[accented as usize] & LANGUAGES.iter().sum::<u32>();
    }
    postcard::to_allocvec(&library).map_err(|error| Error::policy(error.to_string()))
}

fn read<T: serde::de::DeserializeOwned>(folder: &str) -> Result<Vec<Lists<T>>> {
    let failed = |error: std::io::Error| Error::policy(format!("{folder}: {error}"));
    let entries = std::fs::read_dir(folder).map_err(failed)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<std::io::Result<Vec<_>>>().map_err(failed)?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "yaml"));
    paths.sort();
    let one = |path: &Path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let lists = config::from_text(&std::fs::read_to_string(path).map_err(failed)?).map_err(in_pack(&name))?;
        Ok((name, lists))
    };
    paths.iter().map(|path| one(path)).collect()
}

fn language_bit(code: &str) -> u32 {
    LANGUAGES[Language::ALL.iter().position(|known| known.code() == code).unwrap_or(Language::ALL.len())]
}

fn compile_pack(name: &str, mut pack: Pack, grammar: &[Lists<Text>], library: &mut Library) -> Result<CompiledPack> {
    for rule in &mut pack.rules {
        rule.examples = Default::default();
        rule.claims.iter_mut().for_each(|claim| claim.examples = Default::default());
    }
    if let Some(regex) = pack.rules.iter().find_map(|rule| rule.regex.first()) {
        return Err(regex.error("a pack may hold no regex, which would make every check read every word"));
    }
    let uses: Vec<String> =
        library.packs.iter().take(1).map(|common| common.name.clone()).chain(pack.uses.clone()).collect();
    let inherited = library.exports(|name| uses.contains(name));
    let mut builder = Builder::new(&mut library.tables, inherited, &pack.words, &pack.topics)?;
    builder.compiler.is_pack = true;
    let mut exports = Exports::default();
    for name in pack.words.keys() {
        exports.lists.0.push((name.value.clone(), builder.compiler.list(name)?));
    }
    for name in pack.topics.keys() {
        exports.topics.0.push((name.value.clone(), builder.topic(name)?));
    }
    let rules = pack.rules.iter().map(|rule| builder.rule(rule)).collect::<Result<_>>()?;
    let digest = crate::text::hex(&Sha256::digest(crate::text::json(&(&pack, grammar))?)[..16]);
    Ok(CompiledPack { name: name.to_owned(), digest, uses, exports, rules })
}

/// Gives each of the words these roles. With `adds`, also to those that are new, and to their spellings without accents.
fn teach(vocabulary: &mut Vocabulary, words: &str, roles: u32, adds: bool) {
    struct Teacher<'a>(&'a mut Vocabulary, u32, bool);

    impl Sink for Teacher<'_> {
        fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
            let Self(vocabulary, roles, adds) = self;
            let word = if *adds { vocabulary.add(token.kind, exact) } else { vocabulary.find_exact(exact) };
            if *adds && exact != skeleton && token.kind == Kind::Word {
                let twins = (vocabulary.add(token.kind, skeleton), word);
                vocabulary.twins.extend((!vocabulary.twins.contains(&twins)).then_some(twins));
            }
            vocabulary.roles.resize(vocabulary.len(), 0);
            vocabulary.roles[word as usize] |= if word >= FIRST_WORD { *roles } else { 0 };
        }
    }
    Reader::default().read(Window::whole(words), &mut Teacher(vocabulary, roles, adds));
}
