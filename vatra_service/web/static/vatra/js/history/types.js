/**
 * The API's answers about the past, as far as the pages use them.
 *
 * @import {Options, Player, Result, Seat, Suit} from "../lib/types.js"
 */

/**
 * @typedef {{player_id: string | null, username: string | null, display_name: string}} Participant
 * @typedef {{opponent: Player, games: number, wins: number, losses: number}} OpponentRecord
 * @typedef {{game: string, at: string, rating: number}} RatingPoint
 * @typedef {{rank: number, player: Player, rating: number, games: number}} Standing
 *
 * @typedef {object} PunishmentRecord
 * @property {string} game
 * @property {Participant} winner
 * @property {Participant} loser
 * @property {{suit: Suit, text: string, count: number}[]} items
 * @property {string} status
 * @property {string} created_at
 *
 * @typedef {object} GameRecord
 * @property {string} id
 * @property {string} finished_at
 * @property {string} outcome
 * @property {Seat[]} seats
 * @property {Options} options
 * @property {number | null} reaction_ms
 * @property {PunishmentRecord} punishment
 *
 * @typedef {object} Stats
 * @property {number} games
 * @property {number} wins
 * @property {number} losses
 * @property {number | null} loss_rate
 * @property {number} safe_streak
 * @property {number} hands
 * @property {number} fires
 * @property {number} passes
 * @property {number | null} best_reaction_ms
 * @property {number | null} mean_reaction_ms
 * @property {Record<Suit, number>} penalties_received
 * @property {number | null} rating
 *
 * @typedef {{from: number, to: number, card: string, refused: boolean, auto: boolean}} OpenPass
 * @typedef {{number: number, dealer: number, deal: string[][], passes: OpenPass[], result: Result | null,
 *   void_reason: "blocked" | "outage" | null}} OpenHand
 */

export {};
