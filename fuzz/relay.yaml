compliance: {packs: []}
tools:
  crm: {allow: [read_contact, send_message], deny: [delete_contact]}
