# What the guided model says in English. It recognises its earlier questions by their longest run of fixed
# text, so keep that distinct from one phrase to another.

hello: Hello!
hello_by_name: Hello {name}!
listening: I'm listening.
menu: "Here is what I can help with:"
welcome: You're welcome. I'm here if you need anything else.
glad: That's good to hear, thank you for telling us.
bye: Goodbye, and have a good day.
okay: Very well. I'm here if you need anything else.
nothing_done: Thank you for your message. If there is something that you'd like me to do, please tell me what.
one_order_first: Let's take one order at a time, starting with whichever you like.
dropped: All right, we'll leave it there. I'm here if you need anything else.
i_am_a_bot: >-
  I'm an automated, guided assistant, not a person. I recognise common requests about orders, returns, exchanges and products,
  and answer from the shop's records.
not_understood: Sorry, I didn't understand that.
tell_me_more: Tell me a little more, and I'll do my best.
not_sure: I'm not certain what you would like.
off_topic: Sorry, I'm not sure I understand. I only know about this shop's orders.
still_lost: Sorry, I still haven't understood.
offer_person: I can pass you to a person if you'd like.
contact_shop: Please contact the shop directly.
no_person: I can't pass you to a person from here.
handed_off: I've passed our conversation to a colleague.
cannot: I can't do that here.
prove_address: For that I need to know that it's you. Please confirm your e-mail address just below, and I'll carry on.
cannot_change: I can't make that change to an order or its delivery myself.
do_not_know: I don't know the answer to that, and I'd rather not guess.
confirm_on_card: Please confirm on the card above.
send_the_rest: If your message asked for anything else, please send that part again.

# What only staff can settle
ask_person: Would you like me to pass you to a person?
person_button: For a colleague's help with that, press “{button}”.
apology: I'm sorry. This is clearly not the service that you expected, and I'm only an automated assistant.
complaint: I'm sorry that this happened, and thank you for telling us. A colleague should hear your complaint.
cannot_trace: I'm sorry that it hasn't reached you. I can't open an enquiry with the carrier, which takes a colleague.
overdue: If you are still waiting for it, I'm sorry. I have no newer date, and I can't chase the parcel myself.
no_delivery_date: I have no delivery date for it.
cannot_check_amount: I can't see your bank account or correct an amount. If a figure looks wrong, a colleague can check it.
details_for_staff: I'm sorry that I can't settle this myself. A colleague can look into it, and would see all that you have written here.
cannot_compensate: I can't grant compensation or a discount. Only a colleague can decide on that.
cannot_discount: I can't apply a code or a lower price to an order that is already placed. A colleague can look at it.
cannot_payment: I can't see or correct payments myself.
cannot_invoice: I can't send or change an invoice myself.
cannot_account: I have no access to your account on the shop's site, or to its settings and mailings.
own_data: I can't erase or export your data myself. Once you are signed in, use “Your data” in the menu.
cannot_stock: I can't see the shop's stock, or when an item will be back.

# In place of a reply that was already sent
nothing_more: I have nothing to add to my earlier answer, and can't take this further myself.
nothing_new: The records show nothing new since my earlier answer, and I can't find out more myself.
still_failing: "I still can't get that to work on my side, so I have no answer for you yet."
same_page: The closest thing that I have is what I quoted earlier in this conversation.
cannot_follow_up: I'm not sure that I follow, and I may have nothing more on this. You can put it another way.
not_followed: I can't get any further with that answer.
heard_you: I've read your message.
at_hand: Write to me whenever you need to.
at_a_loss: I'm afraid that I have no better answer to give.

# A message with several requests
left_for_later: I haven't dealt with {subject} yet, so please ask me again next.
left_for_staff: My colleague will also see {subject}, which I haven't answered.
subject_return: your other return
subject_cancel_order: the cancellation
subject_order_status: your question about a parcel
subject_refund_status: your question about a refund
subject_change_order: the change to your order
subject_exchange: the exchange
subject_change_address: the change of address
subject_product: your question about a product
subject_return_label: the return label
subject_question: your other question
subject_note: what you would like me to remember

# Proving an address
code_in_form: I can't take a code from a message. Please type it in the form just below, and I'll carry on.
address_in_form: Please type that address in the form just below rather than here, and you'll be mailed a code.
other_address_in_form: >-
  Use the address that the order was placed with, in the form below. If a code has already been sent, open
  “No mail, or the wrong address?” there.
no_code: >-
  The code is mailed once your address is in the form below, and lasts ten minutes. Look in your spam folder, or open
  “No mail, or the wrong address?” in the form for a new one.
proof_needed: I can't show an order to anyone who hasn't confirmed its e-mail address in the form below.
other_address: >-
  I only see the orders of the address that you are signed in with. For another one, sign out, then sign in or
  confirm that address in a new chat.

button_return: Return an item
button_track: Track an order
button_refund: Check on a refund
button_cancel: Cancel an order
button_cancel_all: Cancel the whole order {number}
button_return_all: I changed my mind, return the whole order {number}
button_address: Change the delivery address
button_exchange: Exchange an item
button_product: Find a product
button_person: Talk to a person
button_order: Order {number}
button_everything: Everything
button_damaged: It arrived damaged
button_defective: It doesn't work
button_wrong_item: I received the wrong item
button_missing: It was missing from the parcel
button_changed_mind: I changed my mind

ask_order: Which order is this about?
more_orders: If it isn't listed, type its number.
ask_order_number: What is the order number? It's in your confirmation e-mail.
several_orders: Several orders match that number.
order_not_found: I can't find order {number} in your account.
no_orders: I can't find any orders in your account. If you ordered with another e-mail address, sign out and use that one.

ask_item: Which item is this about?
which_items: To be sure I get it right, which items and how many?
as_ticked: "So far I have {items}. If that isn't it, which items and how many?"
only_the_reason: It only remains to say why. What is the reason?
ask_picker: Check and complete the ticks and the reason below, then press “See the amount”. Or write just the items and their number.
as_corrected: "As I understand it, that now makes: {items}."
card_unchanged: I've changed nothing on the card, so please check its items and counts.
ask_quantity: How many units of “{title}” are affected? Choose from 1 to {most}.
too_many: Only {most} can be returned.
ask_reason: What is the reason for the return?
sorry: I'm sorry about that.
see_card: I've prepared your request. Please check it on the card above, and choose there what suits you.
button_keep_card: Keep this request
button_drop_card: Cancel this request
button_no_return: Nothing to return
reason_needed_for: "I still need the reason for: {titles}."
one_reason_each: Each reason needs its own return, so take one at a time.
also_mentioned: "You also mentioned this, which is on no card yet, so tell me if it should be: {titles}."
other_card_stands: Your other request stands, and its card is above.
hazard: For your safety, stop using it now, unplug it if you can do so safely, and keep it away from anything that can burn.
card_per_reason: There is one card for each reason.
needs_staff: Once you have confirmed, a colleague will review it.
partly_proposed: I couldn't include everything you mentioned, so please check the items.
in_other_order: "Another order needs its own request, so tell me about this again afterwards: {titles}."
earlier_card: The earlier card is still open. If it no longer applies, press “{button}” on it.
nothing_to_send_back: So there is nothing to send back, and nothing is missing from a parcel. A colleague can cancel or check it.
card_withdrawn: I've withdrawn the earlier card.
left_the_return: All right, I've withdrawn the request. You have nothing more to do.
no_return_opened: All right, I'm not opening any return.
own_card: I can't withdraw a card that I didn't make, so yours is still open. To drop it, press “{button}” on it.
staff_card: A colleague made this card, so I leave it as it is. You can change, confirm or cancel it yourself.
voucher_worth: Our records put voucher {code} at {amount}.
without_delivery: The delivery charge is not included, as part of the order was kept.
partly_as_credit: Of that, {amount} comes back as store credit.
goodwill_worth: Voucher {code} is a goodwill gesture of {amount} from our team.
request_worth: Your request comes to {amount}.
how_it_adds_up: "Here is how it adds up: {steps}."
term_list_price: "{amount} at the list price"
term_discount: less {amount} of discount when you ordered
term_taxes_or_charges: plus {amount} of taxes or charges
term_delivery: plus {amount} that you paid for delivery
term_already_refunded: less {amount} already refunded or never paid
term_earlier_goodwill: less {amount} already given as a goodwill gesture
term_reduced_by_staff: less {amount} that our team took off
term_not_received: less {amount} for items that did not come back
term_delivery_not_due: less {amount} of delivery that is no longer due
term_lowered_since: less {amount} for a later change or refund on the order
term_raised_since: plus {amount} that has become due since
term_fee: less the return fee of {amount}
nothing_taken_off: That is the full price of these items, with nothing taken off.
fee_on_refund: If you choose a refund, a return fee of {fee} comes off, which leaves {amount}.
refund_is_total: That is all that you paid for it.
refund_lacks_delivery: That equals the {total} that you paid, less {delivery} of delivery. The shop recorded no reason.
refund_is_a_line: That equals what you paid for “{title}”, after any discount.
refund_unexplained: You paid {total} in all, and our records don't show how the shop worked that refund out.
label_link: The return label for voucher {code} is at {link} and on the voucher itself.
label_attached: Our team has attached the label to voucher {code}. Open that voucher, from its card or from your order's, to download it.
no_label_yet: No label is attached to voucher {code} yet. A colleague can send you one, or repay your postage against a receipt.
no_label_given: Voucher {code} comes with no label, so you can post the parcel with the carrier of your choice.
no_label_needed: You need no label for voucher {code}, as there is nothing to send back.
label_once_confirmed: Your request is still to be confirmed on its card. The voucher will then say how to send the parcel, with any label.
label_once_approved: A colleague is still reviewing your request, so please send nothing yet. The voucher will say how, with any label.
postage_customer: The return postage is yours to pay.
postage_shop: The shop pays the return postage.
send_by: Please send the parcel by {send_by}.
quote_sending: "Here is where and how to send it:"
nothing_on_printing: The shop's help doesn't say what to do without a printer.
voucher_has_the_rest: The voucher gives the address and the instructions.
already_waiting: This request is already with a colleague for review. The card above will show the decision.

needs_photo: The shop asks for a photo of the item, which you can add on the card.
photo_received: Thank you for the photo. I can't see it myself, but our team can.
photos_received: Thank you for the photos. I can't see them myself, but our team can.
pdf_received: Thank you for the document. I don't read it myself, but our team can open it.
pdfs_received: Thank you for the documents. I don't read them myself, but our team can open them.
file_is_here: Thank you, what you attached has arrived.
how_to_attach: To attach a photo or a PDF, press the paper clip beside the message box.
file_joins_request: My colleague will see your files with your request.
what_about_the_file: Tell me in a few words how I can help.

# A request's card. The first four are the labels of its buttons.
card_refund: Refund
card_replacement: Replacement
card_store_credit: Store credit
card_cancel: Cancel this request
card_keep_order: Keep my order
card_again: Here is your request again. Nothing is confirmed yet.
card_still_open: Your request is still open on its card.
several_cards: Several requests are open, so a typed answer can't confirm one. Please use the buttons on the right card.
press_button: To choose that, press “{button}” on the card.
as_wished: For what you asked for, the button is “{button}”.
press_any: "Press the button that suits you on the card: “{refund}”, “{replacement}” or “{store_credit}”."
how_to_change: You can change the items on it. If you no longer want it, press “{button}”.
drop_a_card: On any card that you don't need, press “{button}”.
remedies_explained: >-
  With a refund, the shop pays the amount back to you. With a replacement, it sends the item again. With store credit,
  you have the amount to spend in this shop instead of getting it back. The choice is yours, on the card.
remedy_later: You'll choose between a refund, a replacement and store credit in a moment, on the request's card.
cannot_change_remedy: Your choice is already confirmed, and I can't change it myself.
cannot_cancel: I can't cancel a request myself. To withdraw it, press “{button}” on its card.
still_waiting: Until then it stays with my colleague, who may still approve it.
too_late_to_cancel: The voucher has already been issued, and I can't cancel it.
nothing_to_cancel: That request is already closed, so there is nothing to cancel.
staff_away: Our team is away until {day} at {time}.
decision_by: Our team will decide by {date} at {time}, shop time.
decision_overdue: I'm sorry, this is taking longer than it should. Your request still stands.
no_estimate: I can't tell how long that will take. Its card will show the decision as soon as it is made.
disagreement: I understand that you're not satisfied, and I'm sorry. I can't settle this myself.
accident: I'm sorry to hear that. For damage from an accident, or for a spare part, a colleague is better placed to help.
no_harm: Thank you for telling us, and I'm glad that the contents are fine. If you do find a problem, just tell me.

earlier_voucher: "Voucher {code} has already been issued for: {titles}."
earlier_request: "A request is already waiting for a colleague for: {titles}."
ask_another: Is this about another unit?
button_another: Yes, another one
button_same: No, the same one
same_claim: That covers it, so I haven't opened a second request.

status_pending: Order {number}, placed on {date}, hasn't shipped yet.
status_shipped: Order {number}, placed on {date}, has shipped.
status_delivered: Order {number}, placed on {date}, is marked as delivered.
status_cancelled: Order {number}, placed on {date}, has been cancelled.
status_unknown: Order {number} was placed on {date}.
order_contents: "Order {number} comes to {total}, and is made up of: {items}."
delivered_on: The delivery date on record is {date}.
tracking: "Tracking: {numbers}."
no_tracking: I have no tracking number for it.
being_cancelled: Its cancellation is under way, so no delivery is planned.
as_it_stands: Here is how it stands.
tracking_link: Open {link} to follow the parcel.
parcel_left_on: The parcel left on {date}.
parcel_arrived_on: That parcel was delivered on {date}.
parcel_announced: It has its label, and the carrier has yet to scan it.
parcel_ready_for_pickup: It is ready for you to collect, and the carrier only keeps it for a few days.
parcel_attempted: The carrier tried to deliver it, and its notice says what happens next.
parcel_held: The carrier reports a problem with it.
parcel_sent_back: The carrier could not deliver it, and it may be on its way back to the shop.
last_event: The latest news of it, on {date}, was “{event}”.
last_event_on: The carrier last reported on it on {date}.
pickup_point: "Its pickup point is: {place}."
some_pickup_point: It is addressed to a pickup point, whose address I don't have.
ship_by: It should be shipped by {date}.
should_have_left: By the shop's usual times, it should have left by {date}.
awaits_payment: Its payment is not recorded in full, which may be what holds it back.
more_to_ship: Part of the order has yet to be shipped.
estimated_on: It should arrive by {date}, which is an estimate from the shop's usual times.
carrier_expects: The carrier's estimate for delivery is {date}.
was_expected_on: It was estimated to arrive by {date}.
seems_stuck: It seems to be stuck on its way.
trouble_to_staff: I'm sorry about this. Our team has to look into it, so I'm giving them these details.
not_received_to_staff: I'm sorry that you don't have it. I'm asking our team to take it up with the carrier.
look_around: Meanwhile, it is worth checking your letterbox and asking your neighbours.
parcel_in_transit: The carrier has it in transit.
parcel_out_for_delivery: The carrier has it out for delivery.
parcel_delivered: The carrier says that it has been delivered.
parcel_delayed: The carrier reports a delay.
last_scan: It was last scanned in {place} on {date}.
expected_on: The carrier estimates that it will arrive on {date}.
no_scan: I couldn't get any news from the carrier.
step_order: Look up order {number}
task_order: Where is order {number}, please?
task_failed: I couldn't look up order {number} just now.
quote_orders: "Here is where your orders stand:"
older_orders: You have other orders too. Give me a number, and I'll look it up.
orders_left: "I haven't looked at {numbers} yet, so please ask me about that next."
order_unread: "I couldn't read the record of order {number} just now."
ask_me_more: Give me an order's number if you need anything for it.

no_return: I can't see any return or refund request for order {number}.
no_refund_yet: Our records show no refund for it so far.
shop_refunded: The shop has refunded {amount} on order {number}. I can't see on which day, and your bank may take a few days to show it.
return_proposed: Your return request for order {number} is waiting for you to confirm it on its card.
return_awaiting_approval: Your return request for order {number} is waiting for a colleague to review it.
return_completed: A return voucher has been issued for order {number}.
granted_without_parcel: Your request on order {number} was accepted, and has a voucher.
goodwill_granted: Our team has made a goodwill gesture on order {number}, with a voucher.
return_refused: Your return request for order {number} was refused.
return_cancelled: Your return request for order {number} was cancelled.
return_expired: Your return request for order {number} expired before it was confirmed.
return_unknown: There is a return request for order {number}.
voucher: The voucher's code is {code}, for {amount}.
remedy_refund: You chose a refund.
remedy_replacement: You chose a replacement.
remedy_store_credit: You chose store credit.
staff_reason: "My colleague wrote: “{reason}”"
stage_awaiting_parcel: We haven't recorded your parcel yet. It should be sent by {send_by}, and the voucher gives the address.
withdrawal_with_staff: We recorded your withdrawal from order {number} on {date}. Our team will tell you how to send the goods back.
formal_withdrawal: For a dated receipt, you can also use “Withdraw from contract here” in the menu.
stage_to_settle: Our team will see to it as soon as it can, and by {settle_by} at the latest.
refund_due: Your refund should be made by {settle_by}.
refund_means: A refund goes back to the means of payment that you used for the order.
stage_cancelled: Our team has since cancelled this voucher.
stage_expired: This voucher has since expired, as no parcel reached us.
goods_received: Your parcel reached us on {received_on}.
goods_received_in_part: Part of the goods reached us on {received_on}.
no_parcel: You have nothing to send back.
settled_refund: Our team refunded {amount} on {settled_on}. Your bank may take a few days to show it.
settled_replacement: Our team sent the replacement on {settled_on}.
nothing_owed: Nothing is left to pay back for these items.
credit_left: You have spent part of your store credit. The other {amount} has a new code, which is on the voucher's page.
settled_store_credit: Your store credit of {amount} is ready, and its code for the checkout is on the voucher's page.

# A quotation's lead starts with its longest run of fixed text, which is where the quotation is known to begin.
staff_hours: "Our team's usual hours are: {hours}."
quote_notice: "Please note this news from the shop:"
quote_skill: "Here is the shop's advice in this case:"
quote_built_in_skill: "Some general advice for a case like this:"
quote_article: "Here is what our help page “{title}” says:"
quote_customer: "In an earlier conversation, on {date}, you wrote:"
quote_assistant: "In an earlier conversation, on {date}, I wrote:"
quote_staff: "In an earlier conversation, on {date}, a colleague wrote:"
quote_closest: "I found no sure answer to that. The closest help page is:"
only_close: It may not cover your question. Choose it below to read it.
rest_unanswered: I have no sure answer to the rest of your message.
query_cost: Who pays the return postage?
query_refund_delay: How long does a refund take?
query_cancelled_refund: When is a cancelled order refunded?
query_forgotten_code: I forgot to enter a discount code
query_price_drop: The price has dropped since my purchase
query_delivery: What are your delivery times?
query_window: How many days do I have to return an item?
query_invoice: How do I get my invoice?
query_printing: Return label with no printer
query_sending: How do I send items back?
not_answered: I'm sorry that this wasn't what you needed.
already_in_touch: You can also reach our team right here.
staff_referred: The help page “{title}” tells the customer to contact the shop.
button_not_answered: This did not answer
hope_it_helps: I hope that this answers your question.
back_to_it: Now, back to your request.
may_have_changed: Things may have changed since then.
nothing_earlier: I found nothing about that in our earlier conversations.
no_history: I can't look through our earlier conversations.

# Cancellations, changes of address and exchanges
not_yet_cancel_order: Nothing is cancelled yet, as only a colleague can cancel an order.
not_yet_change_address: The address is not changed yet, as only a colleague can do that here.
not_yet_exchange_items: Nothing is exchanged yet, as only a colleague can arrange that here.
check_the_card: Please check the card above, as nothing happens until you confirm there.
confirm_it_there: Nothing is confirmed yet. To go ahead, press “Confirm” on the card.
say_it_whole: It may have been wrong. Tell me in one sentence what you would like, and I'll prepare it again.
correct_it_there: I'm not sure that I follow, so the card stays as it is. Confirm it, or else press “{button}”.
left_as_it_was: All right, I've withdrawn that request, and your order stays as it was.
cannot_undo: You have already confirmed that request, and I can't take it back myself.
other_request_first: Another request on this order stands in the way, so I can't prepare this one.
cancel_understood: I've prepared the request to cancel the whole of order {number}.
would_go_back: "The amount that would go back to you is {amount}."
only_whole: I can only cancel a whole order. Taking one item out of it needs a colleague.
shipped_too_late: Order {number} has already left us, so it is too late to cancel it.
offer_return: You can return it instead. Shall I prepare the return of order {number} for you?
ask_address: Which address should order {number} go to? Give me the number and street, the postcode and the town.
address_so_far: "Of the new address, I have this so far: {address}."
ask_street: What are the number and the street?
ask_postcode: What are the postcode and the town?
ask_town: Which town is that in?
ask_country: Which country is that in?
address_understood: "For order {number}, this is the new address as I read it, which you can correct on the card: {address}."
same_address: "The order is going to that address already: {address}."
invalid_address: "Something in this doesn't look right to me, perhaps the postcode: {address}."
address_too_late: So it is too late for me to change its address.
redirect_there: "The carrier's tracking page may let you redirect the parcel: {link}"
ask_the_carrier: Only the carrier can redirect the parcel now.
ask_swap_item: Which item would you like to exchange?
ask_variant: Which would you like in place of “{title}”?
ask_variant_words: Which size, colour or model do you want for “{title}”?
ask_swap_count: How many units of “{title}” should be exchanged? You have {most}.
variants_in_stock: "What we have in stock: {options}."
variants_unknown: "A colleague would have to check the stock of {options}."
variant_out: I'm sorry, {options} is out of stock at the moment.
no_such_variant: I can't find that size or colour for this product.
nothing_to_swap: I have no other size or colour to offer for “{title}”.
swap_for: "{old}, to be exchanged for “{new}”"
exchange_understood: "For order {number}, I've prepared this request: {swaps}."
costs_more: "It costs {amount} more, which a colleague would arrange with you."
stock_for_staff: I can't promise that the shop has it.
what_cancel_order: the cancellation of order {number}
what_change_address: the change of address for order {number}
what_exchange_items: the exchange on order {number}
change_proposed: "Still waiting for you to confirm it on its card: {what}."
change_awaiting_approval: A colleague has yet to decide on {what}. Until then nothing has changed.
change_under_way: The shop has yet to carry out {what}. Its card and a mail will tell you when it has.
change_refused: "I'm sorry, our team turned down {what}."
change_failed: "I'm sorry, it was not possible to carry out {what}."
done_cancel_order: As you asked, order {number} is cancelled.
done_change_address: The delivery address of order {number} has been changed.
done_exchange_items: Order {number} now holds the item that you asked for.
exchange_voucher: Your exchange on order {number} has its voucher, whose code is {code}.
goes_back: "{amount} goes back the way that you paid, and your bank may take a few days to show it."

# Products
ask_product: What are you looking for? Give me a product's name, or a kind of product and a budget.
no_product: I found nothing like that in the shop's catalogue.
in_the_catalogue: "Here is what the catalogue shows:"
closest_products: "I didn't find exactly that. These come closest:"
product_ideas: "Here are some ideas from the catalogue:"
product_in_stock: "{name} is in stock, at {price}."
product_out_of_stock: "{name}, at {price}, is sold out."
product_unknown: "For {name}, at {price}, a colleague would have to confirm the stock."
product_lacks: "{title} does not come in {options}."
variants_among_others: "In stock, among others: {options}."
no_such_detail: The catalogue gives me the options, the price and the stock, and doesn't answer the rest.
no_restock_date: I have no date for its return, and I can't set an alert.

rule_cancel: An order can be cancelled, whole, until it ships, and what was paid goes back. After that, it can be returned.
rule_address: The delivery address can be changed until the order ships.
rule_exchange: An item can be exchanged for another size or colour of the same product, if that one is in stock.
can_start_it: If you need that for one of your orders, just tell me.
how_to_return: >-
  If something is wrong with an item, or you don't want to keep it, tell me the order and the item, and I'll prepare
  a return request.
legal_window: By law you have at least 14 days from delivery to change your mind, and two years to report a fault. The shop may give you longer.
order_window: For order {number}, the deadline is {changed_mind} for a change of mind, and {fault} for a fault.
window_from_delivery: >-
  I have no record of the full delivery of order {number}. From the day of delivery, you have {days} days to change
  your mind, and {months} months to report a fault.
counted_from_order: These dates are the earliest possible, as the time runs from delivery and I have no delivery date.
late_goes_to_staff: After a deadline you can still ask, and a colleague will decide.

noted: "I've made a note: “{note}”."
offer_note: "Shall I keep this as a note for next time: “{note}”?"
note_left: "I keep one note at a time, so please send this one again on its own: “{note}”."
button_keep_note: Keep this note
button_no_note: No thanks
notes_kept: I have deleted no note.
note_sentence_too_long: That sentence is too long for a note. Please say it in a shorter one.
reminder: "I have your note from before: “{note}”."
notes: "Here is what you've asked me to remember:"
no_notes: I have no notes about you.
ask_note: Which note should I forget?
forgotten: Done, I've forgotten that.
note_was_wrong: I can't amend a note, so I've deleted that one. Please give me the whole of it again, starting with “Remember that”.
how_to_remember: To leave me a note, start with “Remember that”, followed by what I should keep.
cannot_remember: Sorry, I can't keep that note.
replaces_a_note: It replaces an earlier one.
note_memory_off: Your memory setting is off, so I keep and recall nothing. You can turn it on under “What we remember”.
note_sensitive: I don't keep sensitive details of that kind.
note_too_many_notes: I can't keep any more notes. Ask me to forget one first.

error: Sorry, something went wrong on my side. You can try again in a moment.
error_order_not_found: I can't find that order any more.
error_unknown_line: I can't find that item in the order.
error_more_than_bought: That is more than the order holds.
error_already_returned: That has already been returned, so I can't open another request for it.
error_already_waiting: A request for that is already waiting for a colleague's review.
error_no_mail: I can only do that once you are signed in on the shop's site.
error_note_not_found: That note is already gone.

# For staff, with a handoff
staff_person: The customer asks for a person.
staff_stuck: The assistant had no further answer, and the customer still needs help.
staff_order: "Order: {number}."
staff_cancel_order: The customer wants to cancel an order.
staff_change_address: The customer wants an order sent to another address.
staff_exchange_items: The customer wants to exchange an item for another variant.
staff_words: "Latest messages: “{words}”"
