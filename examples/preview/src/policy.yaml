compliance:
  packs: [finance, health]
  rules:
    - id: house.lifetime
      forbid: [free for life, never expires]
      message: We do not promise lifetime terms.
      hint: Name the real term.
      source: House policy

tools:
  crm:
    allow: [search_contacts, create_note]
    deny: [delete_contact]
  mail:
    allow: [send_email]

human_approval_required:
  - any action on more than 50 records
