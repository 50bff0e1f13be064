"""Does the loop help, on these briefs with this model? And can this Critic be trusted?"""
