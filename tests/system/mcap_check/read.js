// Reads the MCAP file named on the command line with the format's own reader: once as a stream and once
// through its indexes, checking every CRC. Prints what it found as JSON, and saves the schema and the last
// message of /signals in the current folder.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { McapIndexedReader, McapStreamReader } from "@mcap/core";

const file = new Uint8Array(readFileSync(process.argv[2]));
const decompressHandlers = {
  zstd: (input) => new Uint8Array(execFileSync("zstd", ["-dc"], { input, maxBuffer: 1 << 28 })),
};

function readAsStream() {
  const reader = new McapStreamReader({ decompressHandlers, validateCrcs: true });
  reader.append(file);
  let messages = 0;
  for (let record; (record = reader.nextRecord()); ) {
    messages += record.type === "Message" ? 1 : 0;
  }
  return { messages, done: reader.done() };
}

async function readByIndex() {
  const readable = {
    size: async () => BigInt(file.length),
    read: async (offset, size) => file.subarray(Number(offset), Number(offset + size)),
  };
  const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers });
  const topics = {};
  for await (const message of reader.readMessages({ validateCrcs: true })) {
    const channel = reader.channelsById.get(message.channelId);
    topics[channel.topic] = (topics[channel.topic] ?? 0) + 1;
    if (channel.topic === "/signals") {
      writeFileSync("schema.bfbs", reader.schemasById.get(channel.schemaId).data);
      writeFileSync("sample.bin", message.data);
    }
  }
  const sought = [];
  const window = { topics: ["/signals"], startTime: 1_000_000_000n, endTime: 1_020_000_000n };
  for await (const message of reader.readMessages(window)) {
    sought.push(Number(message.logTime));
  }
  const { messageCount, messageEndTime, chunkCount } = reader.statistics;
  return { topics, sought, messages: Number(messageCount), end: Number(messageEndTime), chunks: chunkCount };
}

const stream = readAsStream();
console.log(JSON.stringify({ stream, indexed: stream.done ? await readByIndex() : null }));
