# What this agent may say, see and do. `hardrail test` checks this file and runs its examples.
version: 1
agent: my_agent

# What it may say. The packs are a starting point for counsel, not legal advice.
compliance:
  packs: [finance, health]
  rules:
    - id: house.lifetime
      forbid: [free for life, never expires]
      message: We do not promise lifetime terms.
      hint: Name the term.
      examples:
        fail: ["It is **free** for life."]
        pass: [Free for a year.]
    # The packs let a denial or a warning pass. A plain `forbid` has no exception, so `hardrail prove say` answers never.
    - id: house.guarantee
      forbid: [guaranteed return, guaranteed returns]
      message: We never use these words.
      hint: Say that the value can fall as well as rise.

# What it may see. Emails, phone numbers, cards, IBANs, national ids, IP addresses and secrets are hidden by default.
redaction:
  keep: [support@acme.example]
  # patterns: {customer_id: 'CUS-\d{6}'}
  # secrets_from_env: [CRM_API_KEY]

# What it may do. A tool that is not listed is denied.
tools:
  crm:
    allow: [search_contacts, read_contact, create_note]
    deny: [delete_contact]
  mail:
    allow: [send_email]
  files:
    allow_read: [data/]
    allow_write: [out/]

# Whatever sends, publishes, deletes, overwrites, spends money or changes permissions already waits for a person.
human_approval_required:
  - any action on more than 50 records

# An effect that is not declared here is guessed from the tool's name.
describe:
  mail.send_email: {effect: send, to: [to], text: [body]}

# audit: {file: audit.jsonl}

examples:
  - {tool: crm.read_contact, args: {id: 7}, expect: allow}
  - {tool: mail.send_email, args: {to: ann@acme.example, body: Hello}, expect: ask}
  - {tool: crm.delete_contact, args: {id: 7}, expect: deny}
