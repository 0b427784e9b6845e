"""Model-written reviews and posts, for the domains that the public corpora lack.

The prompts only steer the language model. What a text says is left to the teachers to judge.
"""

import random
import re
from collections.abc import Iterator
from itertools import batched
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from spacy_vwspr.supervision.embedding import frozen_dtype

WRITER = "HuggingFaceTB/SmolLM2-135M"
_BATCH, _CANDIDATES, _TEMPERATURE = 128, 100, 0.9
_REVIEW_TOKENS, _POST_TOKENS = 48, 32
_POST_BATCH_EVERY = 8


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


# How often each is drawn, who writes, of what, and the parts that they may begin with.
_DOMAINS = [
    (
        9,
        "diner, customer",
        "restaurant, steakhouse, sushi bar, pizzeria, burger joint, taco place, Thai restaurant, "
        "Chinese buffet, Indian restaurant, Italian restaurant, French bistro, diner, cafe, pub, "
        "bakery, cocktail bar, barbecue place, noodle shop, deli, brunch spot, drive-thru, "
        "seafood restaurant, wine bar, food delivery, ice cream shop, nightclub",
        "food, service, waiter, waitress, server, hostess, manager, portions, prices, menu, decor, "
        "atmosphere, drinks, dessert, wait, chicken, fries, rice, sauce, bill, music, tables, "
        "steak, salad, wine list, bartender, place, fish, bread, coffee, bathroom, order",
    ),
    (
        2,
        "guest, traveller",
        "hotel, motel, resort, hostel, holiday rental, campsite, cruise, casino, inn",
        "room, bed, staff, front desk, breakfast, pool, location, shower, view, wifi, walls",
    ),
    (
        4,
        "customer, client",
        "salon, barber, car repair shop, car dealer, plumber, gym, spa, dry cleaner, supermarket, "
        "clothing store, movers, vet, landlord, bank, insurer, courier, internet provider, "
        "phone company, help desk, online shop, museum, cinema, school, airline, train company, "
        "car rental, taxi firm, theme park, employer",
        "staff, owner, manager, price, wait, agent, service, place, refund, appointment, work",
    ),
    (
        2,
        "patient, user",
        "painkiller, antidepressant, sleeping pill, acne cream, birth control pill, dentist, "
        "allergy medicine, migraine drug, supplement, doctor, clinic, hospital, physiotherapist",
        "pain, side effects, first week, symptoms, nurse, results, treatment",
    ),
    (
        2,
        "user, player",
        "app, banking app, video game, website, software, update, streaming service, online course",
        "interface, ads, update, search, login, graphics, support, subscription, notifications",
    ),
    (
        5,
        "buyer, customer, owner",
        "laptop, notebook computer, tablet, phone, headphones, phone case, charger, blender, "
        "dress, shoes, jeans, mattress, shampoo, lipstick, perfume, snack, tea, dog food, "
        "toy, drill, car, guitar strings, magazine, gift card, sofa, tent, printer, album, novel, "
        "craft kit, watch",
        "quality, size, price, battery, screen, keyboard, material, seller, delivery, smell, fit",
    ),
]
_MOODS = [
    ("unhappy, angry, disappointed, annoyed, disgusted", "one-star, two-star, scathing"),
    ("happy, delighted, satisfied, loyal, grateful", "five-star, four-star, glowing"),
    ("lukewarm, unimpressed, recent, local, regular", "three-star, two-star, long"),
]
_OPENINGS = _items(
    "I, I, We, We, My, Our, They, It, This, She, He, When, After, If you, If I, I have, I had, "
    "I ordered, We were, I will, I would, I won't, I can't, I couldn't, I don't, I didn't, I wish, "
    "I've never, Never, No, Not, Nothing, Nobody, Don't, You can't, You won't, There was, There is "
    "no, It took, It used to, I was worried, I expected, I thought, Even, Only, Too, So, Very, "
    "What a, Why, How, Wow, Just, Still, Honestly, At first, Compared to, Despite, Apart from, "
    "It would be, They should, Please, Thanks, Save, Go, Definitely, Way, Been, Got, Went, Came, "
    "Bought, Works, Took, Had, Would, Will, Does, Finally, Every time, Next time, Needless to say"
)
_SUBJECTS = _items(
    "the election, the president, the senator, the prime minister, the debate, the protest, the "
    "new law, immigration, the police, the war, the attack, the economy, taxes, health care, the "
    "court's ruling, the media, the church, climate change, the referendum, the scandal, "
    "the match, the final, the referee, the coach, the transfer, the wrestling show, "
    "the new album, the concert, the singer, the awards, the season finale, the trailer, "
    "the film, the new phone, the game's launch, the sale, the outage, their flight, the weather, "
    "the holidays, their weekend, their birthday, work, school, exams, traffic, dinner, "
    "their families, the actor's death, the charity, the discovery, the company, drug laws, "
    "the diet, the leaked emails, human rights"
)
_CROWDS = _items(
    "Angry people, Furious critics, Upset fans, Worried people, Sarcastic users, Fed-up voters, "
    "Delighted fans, Excited people, Proud supporters, Happy users, People, Reporters"
)


def write_texts(count: int) -> Iterator[list[tuple[str, str]]]:
    """Batches of texts, each with its source: "written review" or "written post"."""
    rng = random.Random(0)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(WRITER, padding_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    model: Any = AutoModelForCausalLM.from_pretrained(WRITER, dtype=frozen_dtype())
    pieces = tokenizer.batch_decode([[number] for number in range(len(tokenizer))])
    endings = [number for number, piece in enumerate(pieces) if re.search('["”\n]|<\\|', piece)]
    for number, batch in enumerate(batched(range(count), _BATCH, strict=False), start=1):
        is_post = number % _POST_BATCH_EVERY == 0
        prompts = [(_post_prompt if is_post else _review_prompt)(rng) for _ in batch]
        inputs = tokenizer(prompts, return_tensors="pt", padding=True)
        length = _POST_TOKENS if is_post else _REVIEW_TOKENS
        written = tokenizer.batch_decode(_sample(model, inputs, length, endings).tolist())
        texts = (
            prompt.partition('"')[2] + rest for prompt, rest in zip(prompts, written, strict=True)
        )
        source = "written post" if is_post else "written review"
        yield [(source, whole) for text in texts if (whole := _finished(text))]


@torch.inference_mode()
def _sample(model: Any, inputs: Any, length: int, endings: list[int]) -> torch.Tensor:
    """`generate` would draw from the whole vocabulary, which takes longer than the model does."""
    ids, mask, cache, written = inputs["input_ids"], inputs["attention_mask"], None, []
    banned = torch.tensor(endings)
    for step in range(length):
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -ids.shape[1] :]
        output = model(ids, mask, positions, cache=cache, logits_to_keep=1)
        logits, cache = output.logits[:, -1], output.cache
        if step < length // 2:
            logits[:, banned] = -torch.inf
        best, numbers = logits.topk(_CANDIDATES)
        ids = numbers.gather(1, torch.multinomial((best.float() / _TEMPERATURE).softmax(1), 1))
        mask = torch.nn.functional.pad(mask, (0, 1), value=1)
        written.append(ids)
    return torch.cat(written, dim=1)


def _review_prompt(rng: random.Random) -> str:
    [(_, *lists)] = rng.choices(_DOMAINS, [domain[0] for domain in _DOMAINS])
    writer, thing, part = (rng.choice(_items(items)) for items in lists)
    [moods] = rng.choices(_MOODS, [5, 4, 2])
    mood, grade = (rng.choice(_items(items)) for items in moods)
    opening = rng.choice(["", f"The {part}", *rng.choices(_OPENINGS, k=2)])
    return f'One {mood} {writer} wrote in a {grade} review of the {thing}: "{opening}'


def _post_prompt(rng: random.Random) -> str:
    opening = rng.choice(["", "", "", "#", rng.choice(_OPENINGS)])
    crowd, subject = rng.choice(_CROWDS), rng.choice(_SUBJECTS)
    return f'{crowd} took to Twitter over {subject}. One of them tweeted: "{opening}'


def _finished(text: str) -> str:
    """Up to the end of the quotation, or else of its last whole sentence."""
    quoted, *rest = re.split('["”\n]|<\\|', text, maxsplit=1)
    if rest:
        return quoted.strip().rstrip(",")
    whole = re.match(r".*[.!?](?=\s|$)", quoted)
    return whole[0].strip() if whole else ""
