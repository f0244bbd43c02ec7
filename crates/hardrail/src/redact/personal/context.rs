//! What the words around a number say it is, in English, French, German and Spanish.

use crate::redact::view::View;
use crate::text::{Map, among, identifier_words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hint {
    Phone,
    /// Often, but not only, said of a phone: "call", "reach", "office".
    Contact,
    Card,
    Iban,
    Ssn,
    NationalId,
    Ip,
    /// It numbers something that is not a person: an order, a parcel, a version.
    Reference,
    /// The same, unless the number is a card's: "account".
    Holder,
    /// It follows a quantity.
    Unit,
}

const WORDS: [(Hint, &str); 10] = [
    (
        Hint::Phone,
        "phone phones telephone tel tél téléphone telephon telefon telefonnummer telefonisch teléfono telefono teléfonos \
        telefone tlf tfno tlfno telf mobile mob mobil mobilnummer móvil movil cell cellphone cel celular handy handynummer fax \
        telefax faxnummer whatsapp wa sms hotline helpline landline voicemail portable fixe fijo festnetz rufnummer durchwahl \
        gsm callers msisdn caller callback dial dialed dialled ph phonenumber rückruf rückrufnummer joignable erreichbar",
    ),
    (
        Hint::Contact,
        "call calls called calling ring rang reach reached reachable contact contacts text texts texted txt message \
        messages answering answer office desk home work direct line switchboard reception registered appel appeler appelez \
        appelle rappeler rappelez rappelle joindre contacter contactez standard bureau ligne anruf anrufen rufen ruf ruft \
        erreichen erreichst kontakt zentrale büro llamar llama llame llamen llámame llámanos llámenos llamada llamó llamarle \
        contacto contactar contacte contáctenos oficina centralita marque marca localizable",
    ),
    (
        Hint::Card,
        "card cards cc ccn pan visa mastercard amex maestro diners jcb credit debit carte cb karte kartennummer \
        kreditkarte kreditkartennummer tarjeta cardnumber creditcard",
    ),
    (Hint::Holder, "account acct konto"),
    (Hint::Iban, "iban rib bankverbindung"),
    (Hint::Ssn, "ssn ssns ss soc social itin tax taxpayer"),
    (
        Hint::NationalId,
        "nhs nino ni insurance nir insee sécu sécurité secu vitale steuer steuerid sozialversicherungsnummer idnr steueridentifikationsnummer \
        identifikationsnummer steuerliche tin dni nie nif codice fiscale",
    ),
    (
        Hint::Ip,
        "ip ips ipv addr address adresse dirección host dns resolver nameserver gateway server client src dst ping proxy peer",
    ),
    (
        Hint::Reference,
        "order orders invoice inv ticket sku po ref reference tracking parcel shipment serial sn isbn issn ean upc gtin \
        imei version versions versión v ver build release firmware rev revision patch upgrade upgraded update updated \
        position ndc compilación charge section chapter clause paragraph article annex appendix figure table step item part model lot batch case claim policy \
        routing transaction txn confirmation booking receipt contract id ids uid pid seq ts timestamp epoch \
        time nonce seed offset count total sum amount balance price cost revenue population code zip postcode patent doi oid \
        commande facture référence réf colis suivi siret siren dossier devis contrat montant chapitre paragraphe série \
        bestellung bestellnummer auftrag auftragsnummer rechnung rechnungsnummer sendung sendungsnummer kundennummer artikel \
        artikelnummer seriennummer abschnitt kapitel ziffer punkt aktenzeichen az kontonummer blz betrag umsatz vertrag \
        pedido factura referencia envío seguimiento expediente apartado sección capítulo artículo importe lote albarán",
    ),
    (
        Hint::Unit,
        "eur euro euros usd gbp chf dollar dollars pounds units unit items rows records bytes kb mb gb ms ns seconds km \
        kg people users views visits shares tokens points residents inhabitants habitants habitantes einwohner unités unidades \
        stück exemplaires personnes personas visitas vues times requests downloads transactions",
    ),
];

/// Before "id", these make it a person's.
const PEOPLE: &str = "my member patient personal national government";
const PAYING_WITH: &str = "with using via avec mit con";
/// Words before a number that may still describe it.
const REACH_WORDS: usize = 7;
const REACH_BYTES: usize = 80;

fn is_among(word: &[u8], words: &str) -> bool {
    str::from_utf8(word).is_ok_and(|word| among(word, words))
}

fn hint(word: &[u8]) -> Option<Hint> {
    static HINTS: std::sync::LazyLock<Map<&'static str, Hint>> = std::sync::LazyLock::new(|| {
        WORDS.iter().flat_map(|&(hint, words)| words.split_ascii_whitespace().map(move |word| (word, hint))).collect()
    });
    let mut buffer = [0; 32];
    let lower = buffer.get_mut(..word.len())?;
    for (index, &byte) in word.iter().enumerate() {
        // Accented Latin capitals differ from their small letters in the same bit as ASCII ones.
        lower[index] = if byte.is_ascii_uppercase() || index > 0 && word[index - 1] == 0xc3 && byte < 0x9f {
            byte | 0x20
        } else {
            byte
        };
    }
    let word = str::from_utf8(lower).ok()?;
    // The last part of a German compound says what it names.
    let ending = || {
        ["version", "stand", "code", "zahl", "zahlen", "nummer"]
            .iter()
            .any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending))
    };
    let is_phone = || {
        ["telefon", "fax", "handy", "mobil", "ruf", "festnetz", "notfall", "wahl"]
            .iter()
            .any(|part| word.contains(part))
    };
    HINTS.get(word).copied().or_else(|| ending().then(|| if is_phone() { Hint::Phone } else { Hint::Reference }))
}

/// What a short heading names: `home_phone` a phone, and `phone_verified_at` nothing. A value is no heading.
pub(crate) fn heading_hint(cell: &[u8]) -> Option<Hint> {
    let is_name =
        |cell: &&str| cell.len() <= 40 && !cell.contains(['@', '=']) && cell.matches(char::is_numeric).count() <= 1;
    let words = identifier_words(str::from_utf8(cell).ok().filter(is_name)?);
    let is_filler = |word: &&String| among(word, "number no nr num id") || hint(word.as_bytes()) == Some(Hint::Contact);
    let named = hint(words.iter().rev().find(|word| !is_filler(word))?.as_bytes())?;
    let is_its_id = named == Hint::Phone && words.last().is_some_and(|last| last == "id");
    (words.len() <= 4 && named != Hint::Unit && !is_its_id).then_some(named)
}

/// ASCII letters and the accented Latin ones.
fn is_letter(view: &View, index: usize) -> bool {
    let byte = view.at(index);
    byte.is_ascii_alphabetic() || byte == 0xc3 || view.before(index, 1) == 0xc3
}

/// The nearest telling word before a number, and how many other words lie between.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    nearest: Option<(Hint, usize)>,
}

impl Context {
    pub fn before(view: &View, start: usize) -> Self {
        let floor = view.floor.min(start).max(start.saturating_sub(REACH_BYTES));
        let (mut end, mut nearest, mut is_cut_off) = (start, None::<(Hint, usize)>, false);
        for distance in 0..REACH_WORDS {
            let gap_end = end;
            while end > floor && !is_letter(view, end - 1) {
                end -= 1;
            }
            let gap = &view.bytes[end..gap_end];
            // A label belongs to the first number after it, and to its own paragraph.
            if end == floor
                || gap.iter().filter(|byte| byte.is_ascii_digit()).count() > 4
                || gap.windows(2).any(|pair| pair == b"\n\n")
            {
                break;
            }
            let mut word = end;
            while word > floor && is_letter(view, word - 1) && (word == end || view.escape_before(word) == 0) {
                word -= 1;
                if view.bytes[word].is_ascii_uppercase() && view.before(word, 1).is_ascii_lowercase() {
                    break;
                }
            }
            if crate::redact::kind::placeholder(&view.bytes[word.saturating_sub(1)..start]).is_some() {
                break;
            }
            let symbol = ["📞", "☎", "📱"].iter().any(|symbol| memchr::memmem::find(gap, symbol.as_bytes()).is_some());
            let text = &view.bytes[word..end];
            let is_mine = text.eq_ignore_ascii_case(b"my") && view.has_any_case(end, " number");
            let found =
                if symbol { Some(Hint::Phone) } else { is_mine.then_some(Hint::Contact).or_else(|| hint(text)) };
            // In "charge the order to ...", "my case, ..." and `amount=1200&number=...` the word names something else.
            is_cut_off |= distance == 0 && gap.starts_with(b", ") && !gap.iter().any(u8::is_ascii_digit)
                || distance > 0 && gap.iter().any(u8::is_ascii_digit);
            let is_linked = !is_cut_off;
            is_cut_off |= distance == 0 && is_among(text, PAYING_WITH);
            match (nearest, found) {
                (None, Some(Hint::Reference | Hint::Holder)) if !is_linked => {}
                (None, None | Some(Hint::Unit)) => {}
                // A column's heading says nothing of a number in another column of the next row.
                (None, Some(Hint::Reference | Hint::Holder))
                    if distance > 0 && view.bytes[end..start].contains(&b'\n') => {}
                (None, Some(hint)) => nearest = Some((hint, distance)),
                // "caller id", "card ref", "phone at work": the word before names the thing.
                (
                    Some((Hint::Reference | Hint::Holder, at)),
                    Some(hint @ (Hint::Phone | Hint::Ssn | Hint::NationalId | Hint::Ip)),
                ) if distance == at + 1
                    && at == 0
                    && matches!(
                        &view.bytes[word..end].to_ascii_lowercase()[..],
                        b"caller" | b"steuer" | b"tax" | b"taxpayer"
                    ) =>
                {
                    return Self { nearest: Some((hint, at)) };
                }
                (Some((Hint::Reference, 0)), _) if view.has_any_case(end, " id") && is_among(text, PEOPLE) => {
                    return Self::default();
                }
                (Some((Hint::Contact, _)), Some(Hint::Phone)) => {
                    return Self { nearest: Some((Hint::Phone, distance)) };
                }
                (Some((Hint::Contact, _)), _) | (_, None | Some(Hint::Unit)) => {}
                (Some(_), _) => break,
            }
            end = word;
        }
        Self { nearest }
    }

    pub fn says(self, hint: Hint) -> bool {
        self.within(hint, REACH_WORDS)
    }

    pub fn within(self, hint: Hint, words: usize) -> bool {
        let is_meant = |own| own == hint || own == Hint::Holder && hint == Hint::Reference;
        self.nearest.is_some_and(|nearest| is_meant(nearest.0) && nearest.1 < words)
    }

    /// Whether a label says that the number belongs to a thing, and so cannot be a card's.
    pub fn names_a_thing(self, words: usize) -> bool {
        self.within(Hint::Reference, words) && !self.within(Hint::Holder, words)
    }

    pub fn of(hint: Hint) -> Self {
        Self { nearest: Some((hint, 0)) }
    }
}

/// The hint of the word right after a number, on the same line. A currency or percent sign is a unit.
pub(crate) fn after(view: &View, end: usize) -> Option<Hint> {
    let (space, length) = view.char_at(end);
    let mut start = if space == '-' || space != '\n' && space.is_whitespace() { end + length } else { end };
    if matches!(view.char_at(start).0, '€' | '$' | '£' | '¥' | '%') {
        return Some(Hint::Unit);
    }
    start += usize::from(view.at(start) == b'(');
    let word = (start..start + 24).find(|&index| !is_letter(view, index))?;
    // In "Tel 1 Fax: 2" the second label belongs to the second number.
    hint(&view.bytes[start..word]).filter(|&hint| hint == Hint::Unit || view.at(word) != b':')
}
