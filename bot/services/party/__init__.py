"""The campaign's characters between fights: their pools, their rest and their goods."""
