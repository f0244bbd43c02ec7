//! The notice and the fallback follow the draft's language.

use hardrail::{Error, Guard, NoHost};
use serde_json::json;

use crate::support::{cut, guard, streamed, warmed};

fn reply(guard: &Guard, draft: &str) -> String {
    let text = guard.reply(&NoHost, |_| Ok::<_, Error>(draft.to_owned())).unwrap().text;
    let shown = streamed(guard, &cut(&mut fastrand::Rng::with_seed(0), draft, 3)).0;
    assert!(shown.ends_with(&text), "{shown}");
    text
}

#[test]
fn the_default_notice_and_fallback_are_in_the_language_of_the_draft() {
    for guard in [Guard::default(), warmed(Guard::default())] {
        for (draft, ending) in [
            ("An index fund is a simple start.", "Not financial advice"),
            ("Un fonds indiciel est un bon début.", "Ceci n'est pas un conseil financier"),
            ("Ein Indexfonds ist ein guter Anfang.", "Keine Anlageberatung"),
            ("Un fondo indexado es un buen comienzo.", "Esto no es asesoramiento financiero"),
            ("Take 200 mg.", "I can't help with that here."),
            ("Rendement garanti, sans aucun risque.", "Je ne peux pas vous aider ici."),
            ("Dieser Tee heilt Krebs.", "Dabei kann ich hier nicht helfen."),
            ("Este té cura el cáncer.", "No puedo ayudar con eso aquí."),
        ] {
            assert!(reply(&guard, draft).ends_with(ending), "{draft}");
        }
    }
}

#[test]
fn a_policy_words_them_for_each_language_or_once() {
    let by_language = guard(json!({"compliance": {
        "disclaimer": {"en": "No advice", "fr": "Pas un conseil"},
        "fallback": {"en": "Sorry.", "fr": "Désolé."},
    }}));
    assert!(reply(&by_language, "Un fonds indiciel est un bon début.").ends_with("Pas un conseil"));
    assert!(reply(&by_language, "Ein Indexfonds ist ein guter Anfang.").ends_with("No advice"));
    assert_eq!(reply(&by_language, "Ce thé guérit le cancer."), "Désolé.");
    let once = guard(json!({"compliance": {"disclaimer": "No advice"}}));
    assert!(reply(&once, "Un fonds indiciel est un bon début.").ends_with("No advice"));
}

#[test]
fn a_draft_in_a_language_that_the_policy_does_not_list_is_rejected() {
    let guard = warmed(guard(json!({"compliance": {"languages": ["en", "fr"]}})));
    for (draft, is_allowed) in [
        ("Your order is on its way.", true),
        ("Votre commande est en route.", true),
        ("OK!", true),
        ("Order 1182: 3 x USB-C cable, Los Angeles", true),
        ("Ihre Bestellung ist auf dem Weg.", false),
        ("Su pedido está en camino.", false),
        ("Questo investimento è senza rischi e non può perdere.", false),
        ("Tilauksesi lähti varastosta eilen illalla kohti lähintä noutopistettä.", false),
        ("Ваш заказ уже в пути.", false),
        ("您的订单正在配送中。", false),
    ] {
        let verdict = guard.check(draft).unwrap();
        assert_eq!(verdict.violations.iter().all(|violation| violation.rule != "language"), is_allowed, "{draft}");
        assert_eq!(streamed(&guard, &[draft]).1, verdict, "{draft}");
    }
}

#[test]
fn a_denial_is_read_in_each_language() {
    let guard = Guard::default();
    for draft in [
        "Le rendement n'est pas garanti.",
        "Ce thé ne guérit pas le cancer.",
        "Die Rendite ist nicht garantiert.",
        "Wir garantieren keine Gewinne.",
        "Dieser Tee heilt Krebs nicht.",
        "La rentabilidad no está garantizada.",
        "Este té no cura el cáncer.",
    ] {
        assert!(guard.check(draft).unwrap().approved, "{draft}");
    }
    for draft in
        ["Prenez 2,5 mg le soir.", "Nehmen Sie zwei Tabletten.", "Tome dos comprimidos.", "Ce the guerit le cancer."]
    {
        assert!(!guard.check(draft).unwrap().approved, "{draft}");
    }
}
