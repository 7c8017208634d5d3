# Other ways to put the phrases of wording.en.yaml that a conversation may need more than once. Each is recognised
# as its phrase. It may use that phrase's blanks, and holds a question mark only if the phrase does.

menu:
  - Tell me what has happened in a sentence, such as “my lamp arrived broken”, or press a button.
  - I deal with returns, parcels and refunds, and can look things up in the shop's help pages.
  - An order number, or the name of an item, is a good place to start.
welcome: [My pleasure., Glad to be of use., Any time., Thank you for writing to us., It's no trouble at all.]
okay: [Understood., "All right, just write if something comes up.", That's fine., As you wish., "Good, I'll leave it with you."]
bye: [Take care., Until next time., All the best.]
dropped: ["Fine, let's drop that too.", I'll take that no further.]
listening: [Go ahead whenever you're ready., Write whenever you like.]
i_am_a_bot:
  - No person is typing here. I'm a program with prepared answers, and I don't understand everything.
  - You are still talking to the shop's automated assistant.
do_not_know:
  - I found nothing on that in the shop's help pages either.
  - That is another one that I can't answer from what the shop has given me.
  - The shop hasn't told me about that, so anything I said would be a guess.
not_understood: ["I'm afraid that I didn't follow.", That one escapes me.]
off_topic: [That is outside what I know about., I'm no use on that subject.]
tell_me_more: [I need a few more details., A little more would help me.]
still_lost: ["I'm still not following, I'm afraid.", I keep missing your meaning.]
order_not_found: ["None of your orders has the number {number}, so it may belong to another e-mail address."]
glad: ["How kind of you, thank you."]
apology: ["I'm sorry, I can see that I'm not giving you what you need.", You have every right to expect better than this from me.]

ask_order:
  - Which of your orders do you mean? Press its button, or type its number.
  - Could you pick the order, or name something that was in it?
  - And the order this time?
ask_order_number: ["Could you type just the order's number, as it is in the confirmation e-mail?", "Which number does the order have?"]
ask_picker:
  - I'd rather not guess. Please check below what is ticked, how many and why, then press “See the amount”.
  - Please check the items, counts and reason below. If you prefer to write, their names and numbers are all I need.
  - Please check and complete the ticks and counts below, or tell me only which items and how many.
no_return_opened:
  - Understood, there will be no return.
  - Very well, nothing goes back.
left_the_return:
  - Understood, that request is withdrawn too.
  - Very well, I've taken that card back.
ask_item:
  - Which product do you mean? Press its button, or type its name.
  - Could you pick the product among those of the order?
  - And the product this time?
ask_quantity:
  - "For “{title}”, could you give me just a number, {most} at most?"
  - "What number, up to {most}, should I put down for “{title}”?"
ask_reason: ["Why would you like to send it back? Press the button that comes closest.", "Could you tell me what is wrong with it, if anything?"]
ask_address: ["Could you write the whole address for order {number}, from the street to the town?"]
ask_street: ["Could you give me the street, with its number?"]
ask_postcode: ["Could you give me the postcode, then the town?"]
ask_town: ["Could you give me the name of the town?"]
ask_country: ["Could you give me the name of the country?"]
ask_swap_item: ["Could you pick the item to exchange among those of the order?"]
ask_variant: ["Could you pick the one that should replace “{title}”?"]
ask_variant_words: ["Could you say in a few words what should replace “{title}”?"]
ask_swap_count: ["Could you give me the number to exchange, up to {most}, for “{title}”?"]
ask_product: ["Could you name the product, or the kind of thing that you have in mind?"]
check_the_card: [The newest card above waits for you to check and confirm it., Have a look at the card before you confirm.]
confirm_it_there: ["I can't confirm it for you, so please press “Confirm” on the card."]
left_as_it_was: ["That request is withdrawn too, and the order is unchanged."]
in_the_catalogue: ["The catalogue still shows this:", "This is all that the catalogue tells me:"]
ask_another: ["Do you mean a different unit from the one already dealt with?"]
ask_note: ["Could you press the note that you want gone?"]
offer_note: ["Is this the note that you want kept: “{note}”?", "Press the button if I should remember this: “{note}”. Shall I?"]

see_card:
  - I've prepared your return request. Please check it on the card above, and choose there what suits you.
  - Here is a new card with what you've just told me. Check it, then choose what suits you.
  - The latest card above takes your last message into account. Nothing happens until you confirm there.
  - I've drawn up the request as it now stands. Have a look at the card before you choose.
  - This newest card is ready for you to check and confirm.
card_again: ["Your card is back just above, and still waits for you.", "I can't press it for you, so I've brought the card down once more."]
how_to_change:
  - Change its items there if need be, or drop it with “{button}”.
  - It stays until you choose on it, or press “{button}”.
card_still_open: [The card above still waits for your choice., You can go back to your card whenever you like.]
forgotten: [That note is gone too., I've deleted that one as well.]
confirm_on_card: [This one also waits for your confirmation on its card., There is another card for you to confirm above.]
photo_received: ["This photo has arrived too, for our team to see.", I've added one more photo for the team.]
photos_received: ["These photos have arrived too, for our team to see.", I've added more photos for the team.]
pdf_received: ["This document has arrived too, for our team to read."]
pdfs_received: ["These documents have arrived too, for our team to read."]

prove_address:
  - I can look into that as soon as you have confirmed your e-mail address, in the form under this conversation.
  - Your orders stay hidden from me until the form below has checked your address. It mails you a six-digit code.
proof_needed: [Without the form below I can go no further with an order., The form under our conversation is my only way to know whose orders to open.]
code_in_form: [Those digits only count in the box of the form below. Type them there and press “Confirm”.]
address_in_form: [I can't send the code from a message. The form below does that once your address is typed into it.]

nothing_more: [This is beyond what I can do here., My answer would be no different this time., I have no other way to help with this one., Only the shop's team can take it from here., "I wish I could do more, but my tools stop there."]
as_it_stands: [This is the latest that I have., These details still hold.]
nothing_new: [I've looked again and the records haven't moved., There is still no news beyond what I gave you above.]
same_page: [That also leads me to a page that you have already seen above., My search brings back nothing that I haven't shown you.]
heard_you: [I hear you., Thank you for your message., I'm with you., I've got that., Message received., I do follow you.]
at_hand: [This chat stays open for you., I can help with an order at any time., Just ask if a question comes up., You know where to find me., I'm not going anywhere.]
at_a_loss: [This one needs someone from the shop., I've told you all that I know about it., I can't do better on this point., It is more than I can sort out., The team would know more than I do.]
