"""The presets' training configs, installed as `spacy_vwspr.configs`."""
