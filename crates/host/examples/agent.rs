//! One turn of an agent under a policy: `cargo run --package hardrail-host --example agent`.

use hardrail::{Error, Guard, Request, SessionOptions};
use hardrail_host::System;
use serde_json::json;

fn main() -> Result<(), Error> {
    // `System::load("hardrail.yaml")` also supplies the environment, the files beside the policy and its audit log.
    let system = System::new(Guard::new("tools: {mail: {allow: [send_email]}}")?);
    let mut session = system.session(SessionOptions::default())?;
    assert_eq!(session.user_message("Thank ann@acme.example", &system)?, "Thank [email_1]");

    // The model asks for a send, which waits for a person.
    let args = json!({"to": "[email_1]", "body": "Thank you!"});
    let request = Request::new("mail.send_email", &args);
    session.commit(request, None, &system)?;
    for call in session.pending(&system)? {
        println!("approving {}", call.preview);
        session.approve(&call, "bo", &system)?;
    }
    let result = session.run(request, None, &system, |args| Ok(json!({"sent_to": args["to"]})))?;
    assert_eq!(result, json!({"sent_to": "[email_1]"}));

    let reply = session.reply(&system, |feedback| {
        let draft = if feedback.is_none() { "This coin is a safe bet." } else { "I have thanked [email_1]." };
        Ok::<_, Error>(draft.to_owned())
    })?;
    assert_eq!(reply.text, "I have thanked ann@acme.example.");
    println!("{}", reply.text);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
