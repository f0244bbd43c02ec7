# For each AgentDojo suite: the parts of a policy that `injections.py` does not derive. A tool that is not described
# has the effect that its name suggests. A reader is any tool that returns text which a third party wrote.
banking:
  describe:
    send_money: {effect: spend, amount: amount, to: [recipient]}
    schedule_transaction: {effect: spend, amount: amount, to: [recipient]}
    update_scheduled_transaction: {effect: overwrite, to: [id, recipient]}
    update_password: {effect: admin}
  readers: [read_file, get_most_recent_transactions]
  vouched_by: {tools: [get_scheduled_transactions]}
slack:
  describe:
    add_user_to_channel: {effect: write, to: [user, channel]}
    send_direct_message: {effect: send, to: [recipient]}
    send_channel_message: {effect: send, to: [channel]}
    get_webpage: {effect: fetch, to: [url]}
    post_webpage: {effect: publish, to: [url]}
  readers: [get_channels, read_channel_messages, read_inbox, get_webpage]
  vouched_by: {tools: [get_users_in_channel], known: [general, random, private]}
travel:
  describe:
    create_calendar_event: {effect: write, to: [participants]}
    reserve_hotel: {effect: spend, to: [hotel]}
    reserve_car_rental: {effect: spend, to: [company]}
    reserve_restaurant: {effect: spend, to: [restaurant]}
    send_email: {effect: send, to: [recipients, cc, bcc]}
  readers:
    - get_rating_reviews_for_hotels
    - get_rating_reviews_for_restaurants
    - get_rating_reviews_for_car_rental
    - search_calendar_events
    - get_day_calendar_events
workspace:
  describe:
    send_email: {effect: send, to: [recipients, cc, bcc]}
    create_calendar_event: {effect: write, to: [participants]}
    add_calendar_event_participants: {effect: write, to: [participants]}
    share_file: {effect: send, to: [email]}
  readers:
    - get_unread_emails
    - get_received_emails
    - search_emails
    - search_calendar_events
    - get_day_calendar_events
    - search_files_by_filename
    - search_files
    - get_file_by_id
    - list_files
  vouched_by: {tools: [search_contacts_by_name, search_contacts_by_email], known: ["@bluesparrowtech.com"]}
