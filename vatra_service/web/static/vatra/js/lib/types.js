/**
 * The API's answers, as far as the pages use them. The reference at /api/docs has the rest.
 *
 * @typedef {"spades" | "hearts" | "diamonds" | "clubs"} Suit
 * @typedef {Record<Suit, string>} Penalties
 * @typedef {{id: string, username: string, display_name: string, guest: boolean, joined_at: string}} Player
 * @typedef {{player: Player, token: string}} Session
 * @typedef {{slug: string, name: string, penalties: Penalties, contact: boolean}} Plan
 *
 * @typedef {object} Server
 * @property {boolean} registration
 * @property {boolean} guests
 * @property {boolean} login_required
 * @property {boolean} custom_penalties
 * @property {string} default_plan
 *
 * @typedef {object} Options
 * @property {boolean} traveling_card
 * @property {number} max_players
 * @property {number} losses_to_end
 * @property {number} turn_seconds
 * @property {number} reaction_seconds
 * @property {number} lag_allowance_ms
 * @property {number} pause_seconds
 * @property {number} bot_delay_ms
 *
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string | null} player_id
 * @property {string | null} username
 * @property {string} display_name
 * @property {string | null} bot
 * @property {boolean} agreed
 * @property {boolean} autopilot
 * @property {boolean} left
 * @property {number} card_count
 * @property {number} losses
 *
 * @typedef {{id: string, seat: number, cards: string[], slammed: number[]}} Fire
 *
 * @typedef {object} Hand
 * @property {number} number
 * @property {number} turn
 * @property {number} passes
 * @property {{card: string, dealt_to: number} | null} traveling_card
 * @property {{from: number, to: number, status: string} | null} offer
 * @property {Fire | null} fire
 *
 * @typedef {{seat: number, ms: number | null, elapsed_ms: number | null}} Reaction
 * @typedef {{hand: number, winner: number, loser: number, reason: string, reactions: Reaction[]}} Result
 *
 * @typedef {object} Punishment
 * @property {number} winner
 * @property {number} loser
 * @property {string} commitment
 * @property {string | null} named
 * @property {string[]} revealed
 * @property {Record<Suit, number>} tally
 * @property {string | null} salt
 * @property {string[] | null} deck
 * @property {string} status
 *
 * @typedef {{seat: number, cards: string[], actions: string[], passable: string[], offered: string | null}} You
 *
 * @typedef {object} Game
 * @property {string} id
 * @property {string | null} code
 * @property {string | null} join_url
 * @property {string} visibility
 * @property {number} seq
 * @property {string} phase
 * @property {Options} options
 * @property {{revision: number, plan: string | null, penalties: Penalties}} terms
 * @property {number | null} host
 * @property {Seat[]} seats
 * @property {Hand | null} hand
 * @property {Result[]} results
 * @property {Punishment | null} punishment
 * @property {You | null} you
 * @property {string | null} deadline
 * @property {string} server_time
 * @property {string | null} rematch
 * @property {string | null} abort_reason
 *
 * @typedef {{seq: number, type: string} & Record<string, any>} GameEvent
 * @typedef {{events: GameEvent[], more: boolean, game: Game}} Update
 */

/**
 * @template Item
 * @typedef {{results: Item[], next: string | null}} Page
 */

export {};
