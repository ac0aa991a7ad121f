"""What happens in a fight: costs, rolls, harm, conditions, and weighing actions."""
