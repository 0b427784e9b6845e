"""What common emoji mean, which the teachers cannot read. Model-written."""

PLEASED = {
    "happy": "🙂😀😃😄😁😊☺😺😸😇🤗😌😉😎🌞🌈",
    "haha, fun": "😂🤣😆😹😜😝😛",
    "love it": "😍🥰😘😻😚❤♥🧡💛💚💙💜🤍💕💖💗💓💞💘💝❣🫶",
    "great": "👍👌💪💯✅✔🤘🤙🆒",
    "wonderful": "🤩🥳🎉🎊👏🙌🏆🥇🌟✨🔥💐",
    "delicious": "😋🤤",
    "thank you": "🙏",
}
DISPLEASED = {
    "furious": "😡😠🤬👿😤💢🖕😾",
    "sad": "🙁☹😞😔😟😢😭😿💔😥😓🥺😪",
    "disappointed": "😕😒🙄😑🤦🫤🥱😴😬",
    "frustrated": "😩😫😖😣😰😨😧😦",
    "disgusting": "🤮🤢💩🗑",
    "bad": "👎❌🚫⛔🤡⚠",
}
MEANINGS = {
    emoji: meaning for meaning, symbols in (PLEASED | DISPLEASED).items() for emoji in symbols
}
