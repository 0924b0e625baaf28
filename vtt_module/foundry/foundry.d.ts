// These declarations add the module's own names to Foundry's published types, and fill a few gaps in them.

import type { Status } from "../ui/host.js";
import type { Link } from "../ui/net/http.js";
import type { View } from "../ui/net/protocol.js";
import type { Api } from "./api.js";
import type { Picks } from "./sheets/sheets.js";
import type { Label } from "./sync/combats.js";
import type { TrackerState } from "./sync/tracker-sync.js";

declare module "fvtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }

  interface ModuleConfig {
    turnline: { api: Api };
  }

  interface RequiredModules {
    turnline: true;
  }

  interface SettingConfig {
    "turnline.pairings": Record<string, Link>;
    "turnline.game": string;
    "turnline.fields": Record<string, Picks>;
    "turnline.adoption": string;
    "turnline.placement": string;
    "turnline.sound": boolean;
    "turnline.trackOnly": boolean;
    "turnline.chat": boolean;
    "turnline.maskNames": boolean;
    "turnline.writeHealth": boolean;
    "turnline.writeConditions": boolean;
    "turnline.writeDefeated": boolean;
    "turnline.writePosition": boolean;
  }

  interface FlagConfig {
    Combat: {
      turnline: {
        encounter?: string;
        choice?: "turnline" | "foundry";
        labels?: Record<string, Label>;
        rolls?: boolean;
        scratch?: boolean;
        mirrored?: TrackerState;
        told?: number;
      };
    };
    Combatant: { turnline: { rank?: number } };
    ChatMessage: { turnline: { encounter?: string; action?: string; scratch?: boolean } };
    Scene: { turnline: { scratch?: boolean } };
    ActiveEffect: { turnline: { condition?: string } };
  }

  namespace Hooks {
    interface HookConfig {
      moveToken(
        token: TokenDocument.Implementation,
        movement: TokenDocument.MovementOperation,
        operation: object,
        user: User.Implementation,
      ): void;
      "turnline.view"(view: View, combat: Combat.Implementation | undefined): void;
      "turnline.turn"(view: View, combat: Combat.Implementation | undefined): void;
      "turnline.status"(status: Status): void;
    }
  }
}

declare global {
  /** The Dice So Nice module provides `dice3d` where it is active. */
  interface ReadyGame {
    dice3d?: {
      showForRoll(roll: Roll, user: User.Implementation, synchronize: boolean): Promise<boolean>;
      waitFor3DAnimationByMessageID(id: string): Promise<boolean>;
    };
  }
}
