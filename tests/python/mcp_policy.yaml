tools:
  crm:
    allow: [read_contact, send_mail, get_fresh_start, get_scan]
    deny: [delete_contact]
data:
  fields:
    crm.read_contact: {id: Links the note., email: Replies.}
