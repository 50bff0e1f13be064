"""The Writer, Critic, Reviser and Summary: how a step becomes a call and a reply an event."""
