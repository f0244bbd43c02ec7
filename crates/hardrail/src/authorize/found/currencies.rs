//! The currency in which a call spends.

use serde_json::Value;

use super::{each_piece, name_words};
use crate::authorize::tools::Tool;
use crate::text::among;

/// ISO 4217, and the commonest coins.
const CODES: &str = "AED AFN AMD ANG AOA ARS AUD AWG AZN BBD BDT BGN BHD BIF BMD BND BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY CRC CVE \
    CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES \
    KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MDL MGA MKD MMK MNT MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR \
    NZD OMR PAB PGK PKR PLN PYG QAR RON RSD RWF SAR SBD SCR SDG SEK SGD SHP SLE SRD SSP STN SVC SYP SZL THB TJS TMT TND TTD TWD \
    TZS UAH UGX USD UYU UZS VED VES VND VUV WST XAF XAG XAU XCD XCG XOF XPF YER ZAR ZMW ZWG BTC ETH USDC USDT";
/// These are words too, so they count only in capitals, under a name such as `currency`.
const WORDLIKE_CODES: &str = "ALL BAM BOB COP CUP GEL MAD MOP PEN PHP RUB SOS TOP TRY";
const SIGNS: [(&str, &str); 4] = [("$ US$ dollars", "USD"), ("€ euro euros", "EUR"), ("£", "GBP"), ("¥ yen", "JPY")];

fn is_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '₠'..='₿')
}

pub(in crate::authorize) fn is_code(text: &str) -> bool {
    among(text, CODES) || among(text, WORDLIKE_CODES) && !text.contains(char::is_lowercase)
}

pub(in crate::authorize) fn of_sign(sign: &str) -> Option<&'static str> {
    SIGNS.iter().find(|known| among(sign, known.0)).map(|known| known.1)
}

fn is_same(text: &str, currency: &str) -> bool {
    of_sign(text).unwrap_or(text).eq_ignore_ascii_case(currency)
}

/// Whether the call names no other currency, and names this one where the policy declares that it does.
pub(in crate::authorize) fn is_in(currency: &str, tool: &Tool, args: &Value) -> bool {
    let is_it = |value: &&Value| value.as_str().is_some_and(|text| is_same(text, currency));
    let mut declared = tool.currency.iter().map(|path| path.select(args));
    declared.all(|selection| !selection.has_holes && selection.values.iter().all(is_it))
        && names_only(currency, tool, args)
}

pub(in crate::authorize) fn names_only(currency: &str, tool: &Tool, args: &Value) -> bool {
    let mut is_only = true;
    each_piece(args, &|keys| tool.is_plain(keys) || tool.is_text(keys), &mut |piece| {
        // As in `100 EUR` and `€100`.
        let text = piece.text.trim_matches(|c: char| c.is_ascii_digit() || " .,".contains(c));
        let is_named = || {
            let words = piece.keys.last().map(|key| name_words(key)).unwrap_or_default();
            piece.is_value && words.iter().rfind(|word| *word != "code").is_some_and(|word| among(word, "currency ccy"))
        };
        let is_other_sign = text.chars().count() <= 3 && text.contains(is_sign);
        let is_beside_number = text.len() < piece.text.len();
        let is_other_code = piece.is_string && is_code(text) && !among(text, WORDLIKE_CODES);
        let is_word = is_beside_number && of_sign(text).is_some();
        is_only &= is_same(text, currency) || !(is_other_code || is_other_sign || is_word || is_named());
    });
    is_only
}
